package needs

// Detach lets go of the renderer, and of the chart behind it, which no simulation asks.
func (r *Release) Detach() { r.origin.LookedUp = nil }
