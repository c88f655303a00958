package catalog

import (
	"fmt"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/model/modelstore"
	"snek/server/internal/predict"
	"snek/server/internal/provider/fim"
	"snek/server/internal/provider/llamacpp"
	"snek/server/internal/provider/local"
)

// Local names the provider whose server snek runs itself, for ghost text or for next edits.
const Local = "local"

func localGhostText(m config.Model, c config.Completion, pool *model.Pool) (Entry, error) {
	return localEntry(pool, m, func(client *model.Client, m config.Model) (predict.Predictor, error) {
		if modelstore.RewriteFormat(m.Name) != "" {
			return nil, fmt.Errorf("%s predicts next edits, not ghost text: set it as edit.model.model_name", m.Name)
		}
		if m.Format == "" || m.Format == "auto" {
			m.Format = fim.FormatOf(m.Name)
		}
		return llamacpp.New(client, m, c)
	})
}

func localEdits(settings config.Edit, pool *model.Pool) (Entry, error) {
	return localEntry(pool, settings.Model, func(client *model.Client, m config.Model) (predict.Predictor, error) {
		row, known := editTable[modelstore.RewriteFormat(m.Name)]
		if !known {
			return nil, fmt.Errorf("%s is not a Sweep or Zeta model: run `snek model use sweep-next-edit-1.5b`", m.Name)
		}
		settings.Model = m
		return row.new(client, nil, settings)
	})
}

func localEntry(pool *model.Pool, m config.Model, format local.Format) (Entry, error) {
	p, err := local.New(pool, m, format)
	if err != nil {
		return Entry{}, err
	}
	return Entry{Name: Local, provider: p, Local: true, Endpoint: p.Endpoint()}, nil
}
