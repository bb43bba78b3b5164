package tool

// Schema is the flat part of JSON Schema that every client and provider accepts.
type Schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *Schema           `json:"items,omitempty"`
	Properties  map[string]Schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
	// holdsJSON marks a string for which an object or array is accepted too, and encoded.
	holdsJSON bool
}

// Fields are an object's properties.
type Fields = map[string]Schema

// Object is the schema of an object.
func Object(properties Fields, required ...string) Schema {
	return Schema{Type: "object", Properties: properties, Required: required}
}

// Text is the schema of a string.
func Text(description string) Schema { return Schema{Type: "string", Description: description} }

// Integer is the schema of a whole number.
func Integer(description string) Schema { return Schema{Type: "integer", Description: description} }

// Number is the schema of any number.
func Number(description string) Schema { return Schema{Type: "number", Description: description} }

// Flag is the schema of a boolean.
func Flag(description string) Schema { return Schema{Type: "boolean", Description: description} }

// Choice is the schema of one of some words.
func Choice(values ...string) Schema { return Schema{Type: "string", Enum: values} }

// List is the schema of an array.
func List(description string, item Schema) Schema {
	return Schema{Type: "array", Description: description, Items: &item}
}

func jsonText(description string) Schema {
	return Schema{Type: "string", Description: description, holdsJSON: true}
}
