package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func incompatibleData() model.Rule {
	return model.Rule{
		Name:    "incompatible-data",
		Summary: "an upgrade starts another major version of a database on a volume that holds the old one's data",
		Check:   checkIncompatibleData,
	}
}

func checkIncompatibleData(run *model.Run) []model.Fault {
	if run.Bump != nil {
		return nil // the version is made up
	}
	var faults []model.Fault
	for _, data := range run.KeptData {
		major := data.NewMajor
		if major == nil {
			continue
		}
		server := data.Mount.Object
		fault := model.Fault{
			Severity: model.Warning,
			Message: fmt.Sprintf("%s takes %s from %s %s to %s, which cannot read the data on its volume",
				run.Command, server, data.Product, major.Old, major.New),
			At:      major.Image,
			Causes:  []model.Ref{server.Ref},
			Objects: []model.Ref{server.Ref},
			Links: []model.Link{
				link(major.Image, "the image changes from version %s to %s", major.Old, major.New),
				link(data.Mount, "the data directory is on a persistent volume, which the upgrade keeps"),
			},
			Symptom: model.Symptom{
				Cluster:    fmt.Sprintf("the pods of %s show CrashLoopBackOff", server),
				Workaround: fmt.Sprintf("go back to version %s of the image; the data is unchanged", major.Old),
			},
			Remedies: []model.Remedy{
				advice("pin the image's tag to version %s", major.Old),
				advice("dump the data before the upgrade, and restore it into an empty volume under version %s", major.New),
			},
		}
		if migrator := major.MayBeMigratedBy; migrator != nil {
			fault.Severity = model.Note
			fault.Links = append(fault.Links, link(*migrator, "%s runs a program that may convert the data first", migrator.Object))
		}
		faults = append(faults, fault)
	}
	return faults
}
