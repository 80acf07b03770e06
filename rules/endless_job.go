package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func endlessJob() model.Rule {
	return model.Rule{
		Name:    "endless-job",
		Summary: "a Job never completes because a container, such as a proxy sidecar, keeps running",
		Check:   exitStalls.check,
	}
}

var exitStalls = &stallRule{
	takes:   endsAt(model.ForExit),
	explain: explainEndlessJob,
}

func explainEndlessJob(run *model.Run, stall *model.Stall) model.Fault {
	root := stall.Root()
	job := root.Waiter.Object
	fault := traced(run, stall)
	fault.Symptom.SkipHooks = false
	fault.Symptom.Workaround = "use `kubectl exec` to stop the container that is still running"
	fault.Message = fmt.Sprintf("%s: %s cannot complete", outcome(run, stall), job)
	fault.Links = append(fault.Links, link(job.At("kind"), "%s completes only when all of its containers have exited", job))
	fault.Remedies = []model.Remedy{
		remedy(model.EndSidecar, root.At, nil,
			"make the %s a native sidecar: an init container with restartPolicy: Always", root.Who),
		advice("have the main container stop it when the work is done"),
	}
	return fault
}
