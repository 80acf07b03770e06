package catalog

// Hints are the lists of images, ports and kinds that heuristics go by. Those of all files add up.
// No error rests on a hint.
type Hints struct {
	// DatabasePorts are those of servers that can hold a schema, and CachePorts those of caches and brokers.
	DatabasePorts List[int] `yaml:"databasePorts"`
	CachePorts    List[int] `yaml:"cachePorts"`
	// ToolImages are words in the names of images that hold a shell and common tools, and no application.
	ToolImages List[string] `yaml:"toolImages"`
	// NameSettings are patterns for the lower-case names of settings that hold a name, and never an address.
	NameSettings List[string] `yaml:"nameSettings"`
	// PassiveKinds are words in the names of custom kinds from which no operator makes workloads.
	// PassiveGroups are the parts between the dots of such kinds' groups.
	PassiveKinds  List[string]   `yaml:"passiveKinds"`
	PassiveGroups List[string]   `yaml:"passiveGroups"`
	Injectors     List[Injector] `yaml:"injectors"`
}

// Injector is an admission controller that adds a container to the pods that ask for one.
type Injector struct {
	// Key and Value are the label or the annotation with which a pod asks.
	Key   string `yaml:"key"`
	Value string `yaml:"value"`
	// Unless is the annotation that, set to "true", makes the added container let the pod end.
	Unless string `yaml:"unless"`
}
