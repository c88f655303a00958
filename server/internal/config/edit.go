package config

import (
	"cmp"
	"slices"
	"strings"
)

// predictEdit is the one next-edit provider that any chat server can serve.
const predictEdit = "predict-edit"

var (
	editProviders = []string{"copilot", "mercury", predictEdit, "sweep", "sweepapi", "zeta", "zeta-2"}
	// services are the next-edit providers whose name alone names an endpoint.
	services = []string{"copilot", "mercury", "sweepapi"}
)

// settle fixes the providers, endpoints and keys once every layer is in.
func settle(s *Settings, layers []*layer, env map[string]string) []Problem {
	main, edit := mainBlock.trace(layers), editBlock.trace(layers)
	ownsMain := slices.Contains(editProviders, main.provider)
	switch {
	case ownsMain:
		edit.provider = cmp.Or(edit.provider, main.provider)
	case main.target == target{} && main.isSet() && !edit.isSet() && slices.Contains(services, edit.provider):
		// The only key is meant for the only provider named, not for the default chat service.
		main.provider, ownsMain = edit.provider, true
	}

	var problems []Problem
	s.Provider, problems = mainBlock.resolve(main, &s.Model, env)
	failed := s.Provider == builtin && main.provider != builtin && len(problems) > 0
	s.Edit.Provider, s.Edit.Model.APIKey, s.Edit.Model.APIKeyEnv = "", "", ""
	if edit.provider != "" && edit.provider != builtin && (!failed || edit.baseURL != "") {
		if main.provider == "" {
			main.provider = s.Provider
		}
		for _, problem := range settleEdit(s, layers, main, edit, env) {
			if !slices.Contains(problems, problem) {
				problems = append(problems, problem)
			}
		}
	} else if edit.provider == "" && (edit.baseURL != "" || edit.isSet()) {
		problems = append(problems, Problem{Source: "settings", Message: "edit.model is not used until edit.provider names a provider"})
	}
	if ownsMain {
		s.Provider, s.Model.APIKey, s.Model.APIKeyEnv = builtin, "", ""
	}
	return problems
}

// settleEdit completes the next-edit model with what it inherits from the main one.
func settleEdit(s *Settings, layers []*layer, main, edit route, env map[string]string) []Problem {
	if main.provider == edit.provider {
		s.Edit.Model = s.Model
		s.Edit.Model.Name = ""
		for _, l := range layers {
			for _, a := range l.values {
				if strings.HasPrefix(a.field.path, editBlock.model+".") {
					a.field.store(s, a.value)
				}
			}
		}
	}
	edit.baseURL = cmp.Or(edit.baseURL, inheritedURL(main.target, edit.provider))
	s.Edit.Model.BaseURL = edit.baseURL
	block := editBlock
	if edit.origin() == main.origin() && (main.origin() != "" || main.provider == edit.provider) {
		s.Edit.Model.Name = cmp.Or(s.Edit.Model.Name, s.Model.Name)
		if edit.provider == predictEdit && main.provider == "chat" && s.Edit.Model.Name == s.Model.Name {
			s.Edit.Model.ExtraBody = cmp.Or(s.Edit.Model.ExtraBody, s.Model.ExtraBody)
		}
		if !edit.isSet() {
			edit.credential, block = main.credential, mainBlock
		}
	}
	provider, problems := block.resolve(edit, &s.Edit.Model, env)
	if provider != builtin {
		s.Edit.Provider = provider
	}
	return problems
}

// inheritedURL returns the base URL of a next-edit provider that sets none, or "" for its own default.
func inheritedURL(main target, provider string) string {
	home := providerHomes[main.provider]
	switch {
	case main.provider == provider:
		return main.baseURL
	case slices.Contains(services, provider):
		return ""
	case main.baseURL != "" || home == "":
		return main.baseURL
	case strings.HasPrefix(home, "https:") && provider != predictEdit:
		return "" // no hosted ghost-text service runs a rewrite model
	}
	return home + "/v1"
}
