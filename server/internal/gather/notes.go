package gather

type Diagnostics struct{}
type Scope struct{}
