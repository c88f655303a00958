package config

import (
	"cmp"
	"path/filepath"
	"strings"
)

// Network holds the variables by which one editor's environment says how to reach a server.
type Network struct{ Proxy, NoProxy, CertFile, CertDirs string }

// Environ returns the variables, for a program that makes requests on the editor's behalf.
func (n Network) Environ() (entries []string) {
	for name, value := range map[string]string{"HTTPS_PROXY": n.Proxy, "NO_PROXY": n.NoProxy, "SSL_CERT_FILE": n.CertFile, "SSL_CERT_DIR": n.CertDirs} {
		if value != "" {
			entries = append(entries, name+"="+value)
		}
	}
	return entries
}

// settleNetwork gives both models the editor's variables, and the main one's authority where the other names none.
func settleNetwork(s *Settings, env map[string]string) {
	s.Edit.Model.CAFile = cmp.Or(s.Edit.Model.CAFile, s.Model.CAFile)
	for _, m := range []*Model{&s.Model, &s.Edit.Model} {
		m.Network = Network{
			Proxy: cmp.Or(env["HTTPS_PROXY"], env["https_proxy"]), NoProxy: cmp.Or(env["NO_PROXY"], env["no_proxy"]),
			CertFile: env["SSL_CERT_FILE"], CertDirs: env["SSL_CERT_DIR"],
		}
		if below, ok := strings.CutPrefix(m.CAFile, "~/"); ok {
			m.CAFile = filepath.Join(env["HOME"], below)
		}
	}
}
