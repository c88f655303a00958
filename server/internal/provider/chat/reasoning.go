package chat

import "snek/server/internal/model"

// ForModel adapts a chat request's sampling fields to the model that it names.
func ForModel(body model.Body) model.Body { return forReasoning(body) }
