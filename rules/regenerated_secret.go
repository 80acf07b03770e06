package rules

import (
	"fmt"

	"github.com/waitlint/waitlint/analyzer/model"
)

func regeneratedSecret() model.Rule {
	return model.Rule{
		Name:    "regenerated-secret",
		Summary: "an upgrade writes a new password, and a database's volume keeps the old one",
		Check:   checkRegeneratedSecret,
	}
}

func checkRegeneratedSecret(run *model.Run) []model.Fault {
	var faults []model.Fault
	for _, data := range run.KeptData {
		for _, password := range data.NewPasswords {
			faults = append(faults, explainNewPassword(run, data, password))
		}
	}
	return faults
}

func explainNewPassword(run *model.Run, data model.KeptData, password model.NewPassword) model.Fault {
	source := password.Source.Object
	server := data.Mount.Object
	fault := model.Fault{
		Severity: model.Warning,
		Message:  fmt.Sprintf("%s writes a new password to %s, and the volume of %s keeps the old one", run.Command, source, server),
		At:       password.Source,
		Causes:   []model.Ref{source.Ref},
		Objects:  []model.Ref{source.Ref, server.Ref},
		Links: []model.Link{
			link(password.Source, "%s of %s gets a new value in the upgrade", fieldName(password.Source.Path), source),
			link(password.At, "%s reads %s only while its data directory is empty", data.Product, password.Variable),
			link(data.Mount, "that directory is on a persistent volume, which the upgrade keeps"),
		},
		Symptom: model.Symptom{
			Cluster:    data.Product + " rejects logins with the new password",
			Workaround: fmt.Sprintf("put the old password back into %s, or set the new one in the database by hand", source),
		},
		Remedies: passwordRemedies(run, password),
	}
	if setter := password.MayBeSetBy; setter != nil {
		fault.Severity = model.Note
		fault.Links = append(fault.Links, link(*setter, "%s has a command of its own, which may set the new password", setter.Object))
		return fault
	}
	for _, login := range password.Logins {
		fault.Objects = append(fault.Objects, login.At.Object.Ref)
	}
	// Whoever changes a password on purpose may have changed it in the database too.
	if len(password.Logins) > 0 && run.Bump != nil {
		login := password.Logins[0]
		fault.Severity = model.Error
		fault.Message = fmt.Sprintf("%s locks %s out: it writes a new password to %s, and the volume of %s keeps the old one",
			run.Command, login.At.Object, source, server)
		fault.Links = append(fault.Links, link(login.At, "%s's %s logs in with the new password", login.At.Object, login.Who))
	}
	return fault
}

func passwordRemedies(run *model.Run, password model.NewPassword) []model.Remedy {
	source := password.Source.Object
	outside := advice("take the password from a Secret that the chart does not render, or require it as a value")
	switch {
	case run.Bump == nil:
		return []model.Remedy{advice("keep the old password, or change it in the database before the upgrade")}
	case run.LookupIsBlind:
		outside.Advice += fmt.Sprintf("; lookup cannot keep it, since it finds nothing under %s", run.Deployer)
		return []model.Remedy{outside}
	case source.Kind != "Secret":
		return []model.Remedy{advice("put the password in a Secret, and read the old one back with lookup"), outside}
	}
	key := password.Source.Path[len(password.Source.Path)-1]
	template := `dig "data" %q (randAlphaNum 32 | b64enc) (lookup "v1" "Secret" .Release.Namespace NAME)`
	if password.Source.Path[0] == "stringData" {
		template += " | b64dec"
	}
	readBack := advice("read the old password back, with the Secret's name for NAME: {{ "+template+" | quote }}", key)
	return []model.Remedy{readBack, outside}
}
