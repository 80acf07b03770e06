package model

// Inventory says what an analysis saw, so that a clean result can be told from a blind one.
type Inventory struct {
	// Values names the sets of values, as Scenario.Values does. Rendered manifests have none.
	Values    []string `json:"values"`
	Deployers []string `json:"deployers"`
	// KubeVersion is set where waitlint chose another than its default, which the chart does not allow.
	KubeVersion string `json:"kubeVersion,omitempty"`
	// Downloads names the dependencies that come from their repositories and not from charts/, as "NAME VERSION".
	Downloads []string `json:"downloads"`
	// Actions holds those that could be simulated.
	Actions []Action `json:"actions"`
	// Objects counts the objects under all sets of values, each once.
	Objects int `json:"objects"`
	// Waits counts WaitList, and Unresolved the waits among them that were not understood.
	Waits      int        `json:"waits"`
	Unresolved int        `json:"unresolved"`
	WaitList   []SeenWait `json:"waitList"`
	// ProvisionList holds what the objects do for others, besides existing and becoming ready.
	ProvisionList []SeenProvision `json:"provisionList"`
	// Assumed holds what the release needs and is taken to find in the cluster, as Kind/name.
	Assumed []string `json:"assumed"`
	// IdleTemplates names the chart's own templates that no set of values switches on, as in "templates/job.yaml".
	IdleTemplates []string `json:"idleTemplates"`
	// Unselected names the deployers that were not simulated, though objects carry their annotations.
	Unselected []string `json:"unselectedDeployers"`
	// Limits says, one sentence each, where a limit kept an object from being read in full.
	Limits []string `json:"limitsReached"`
}

// SeenWait is a wait in a command, a probe or an annotation. A reference in a pod's spec is none.
type SeenWait struct {
	// Object is the waiter, as Kind/name.
	Object string `json:"object"`
	// Message says which part of it waits, and for what.
	Message    string `json:"message"`
	Understood bool   `json:"understood"`
}

// SeenProvision is something that an object creates, sets up or takes away as it runs.
type SeenProvision struct {
	// Object is the provider, as Kind/name, and Message says what it does.
	Object  string `json:"object"`
	Message string `json:"message"`
}
