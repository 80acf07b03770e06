package fix

// rightName has a wait name the object of the release that it nearly names.
func rightName(f *fault) []*proposal {
	stall := f.sightings[0].Stall
	if f.rule != "missing-target" || stall.Nearest == nil {
		return nil
	}
	wrong, release := stall.Root().Target, releaseOf(f.c, stall.Root().Waiter.Object)
	meant := stall.Nearest
	p := f.propose("wait for %s, and not for %s", meant, wrong.Name)
	spelling, ok := p.Expression(meant.At("metadata", "name"))
	if !ok {
		p.Refuse("the name of %s cannot be spelt elsewhere", meant)
	}
	for _, site := range mentions(f.referrers(release, wrong), wrong) {
		p.Respell(site, wrong.Name, spelling)
	}
	return p.only()
}
