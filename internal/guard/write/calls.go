package write

import (
	"cmp"
	"slices"
	"strings"
)

// calls gives the operations that a request other than a GET names, in whichever protocol.
func (r *request) calls() []call {
	if r.carriesMessages() {
		return r.messageCalls()
	}
	for _, protocolCalls := range []func() []call{r.graphQL, r.jsonRPC, r.xmlRPC} {
		if calls := protocolCalls(); len(calls) > 0 {
			return calls
		}
	}
	return append(r.pathRPC(), r.actions()...)
}

// named judges a call by its name, and a sign of life also by what it carries.
func named(name string, carried []field) call {
	found := call{name: name, effect: effectOf(name)}
	switch words := wordsOf(name); {
	case isRefresh(words):
		found.effect = reads
	case isSignOfLife(words):
		if found.effect = writes; carriesNothing(words, carried) {
			found.effect = reads
		}
	}
	return found
}

// eachCall gives the calls of a batch. A member that names none is an unknown call.
func eachCall(batch node, callsOf func(node) []call) (calls []call) {
	recognised := false
	for _, item := range batch.items() {
		found := callsOf(item)
		if recognised = recognised || len(found) > 0; len(found) == 0 {
			found = []call{{}}
		}
		calls = append(calls, found...)
	}
	if !recognised {
		return nil
	}
	return calls
}

var graphQLWords = setOf(`graphql gql`)

func (r *request) graphQL() []call {
	body := r.body
	switch {
	case body.has("operations"):
		// An upload has its envelope in one field.
		body = body.child("operations").opened()
	case body.text != "":
		body = node{parts: []node{{key: "query", text: body.text}}}
	}
	calls := eachCall(body, func(envelope node) []call {
		if !body.isList {
			envelope.parts = slices.Concat(r.query.parts, envelope.parts)
		}
		return graphQLCalls(envelope)
	})
	// Elsewhere a query's text may be what is being saved.
	if anyWrites(calls) || r.dispatches() || graphQLWords.hasAny(withPairs(r.pathWords())) {
		return calls
	}
	return nil
}

func (r *request) jsonRPC() []call {
	dispatches := r.dispatches()
	return eachCall(r.body, func(item node) []call {
		if item.has("jsonrpc") || dispatches && item.has("params") {
			return jsonRPCCalls(item)
		}
		return nil
	})
}

func jsonRPCCalls(item node) (calls []call) {
	params := item.child("params")
	inner, carried := params.child("method").text, flatten(params)
	for _, part := range item.parts {
		switch {
		case part.key != "method":
		case len(calls) > 0:
			// Servers differ on which of two counts.
			return append(calls, call{name: part.text})
		case part.text == "call" && inner != "":
			// Odoo has one method, and names the real one among its parameters.
			calls = append(calls, call{name: inner, effect: effectOf(strings.TrimPrefix(inner, "web_"))})
		default:
			calls = append(calls, named(part.text, carried))
		}
	}
	return calls
}

// xmlRPC knows XML-RPC and SOAP.
func (r *request) xmlRPC() (calls []call) {
	if name := r.body.child("methodCall").child("methodName").text; name != "" {
		return []call{{name: name, effect: effectOf(name)}}
	}
	for _, part := range r.body.child("Envelope").child("Body").parts {
		calls = append(calls, call{name: part.key, effect: effectOf(part.key)})
	}
	return calls
}

// pathRPC knows tRPC, and gRPC-web, Connect and Twirp, whose paths end in /package.Service/Method.
func (r *request) pathRPC() (calls []call) {
	if len(r.segments) < 2 {
		return nil
	}
	service, method := r.segments[len(r.segments)-2].name, r.endpoint().name
	isService := strings.Contains(service, ".") && method != "" && 'A' <= method[0] && method[0] <= 'Z'
	if service != "trpc" && !isService && !strings.Contains(r.ContentType, "grpc") {
		return nil
	}
	for name := range strings.SplitSeq(method, ",") {
		calls = append(calls, call{name: name, effect: effectOf(name)})
	}
	return calls
}

var (
	actionKeys = setOf(`action act do op cmd command operation intent paction`)
	// dispatchKeys name an operation only where the path names none. Elsewhere they are data: method=card.
	dispatchKeys = setOf(`method task func function fn`)
	// buttonActions are what a form's second button does, wherever the form goes.
	buttonActions = setOf(`preview search filter`)
)

// actions gives the operations that fields such as action= name.
func (r *request) actions() (calls []call) {
	dispatches := r.dispatches()
	seen := set{}
	for at, part := range slices.Concat(r.query.parts, r.body.parts) {
		key := compact(part.key)
		if !actionKeys[key] && (!dispatches || !dispatchKeys[key]) || overrideKeys[strings.ToLower(part.key)] ||
			part.text == "" || offValues[part.text] || seen[part.text] {
			continue
		}
		if seen[part.text] = true; len(seen) > mostActions {
			return append(calls, call{})
		}
		found := named(part.text, r.fields)
		// In the body of a resource, an action may be what is stored: a rule's, or a permission's.
		if found.effect == reads && !dispatches && at >= len(r.query.parts) && !buttonActions[compact(part.text)] {
			found.effect = unknown
		}
		calls = append(calls, found)
	}
	// VisualEditor's action only says which module has the paction.
	if inner := cmp.Or(r.body.child("paction").text, r.query.child("paction").text); inner != "" && effectOf(inner) == reads {
		calls = slices.DeleteFunc(calls, func(c call) bool { return c.name == "visualeditoredit" })
	}
	return calls
}

// mostActions is more than one request names.
const mostActions = 8
