package replay

// Forget closes the open file, and drops the edits made to the one at path from the history.
func (e *Editor) Forget(path string) {
	e.Open(path, "")
	e.host.Forget(e.view.File.URI)
	e.host.Close(e.view.File.URI)
}
