package hmm

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"slices"
	"strings"
)

// WriteTo writes m as a JSON model file, indented for reading. [Read]
// gives the same model back.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	p := m.params
	members := []string{formatMember("version", p.getMinVersion()), formatMember("name", p.Name)}
	if p.Description != "" {
		members = append(members, formatMember("description", p.Description))
	}
	rounding := fineRounding
	if p.Coarse {
		rounding = coarseRounding
	}
	members = append(members, formatMember("alphabet", p.Alphabet), formatMember("order", p.Order),
		formatMember("rounding", rounding))
	if p.Symmetric {
		members = append(members, formatMember("symmetric", true))
	}
	if p.Separable {
		members = append(members, formatMember("separable", true))
	}
	if p.Calling != (Calling{}) {
		members = append(members, formatMember("calling", p.Calling))
	}
	if len(p.Report) > 0 {
		members = append(members, formatMember("report", p.Report))
	}

	transitions := make([][]string, len(p.States))
	biases := make([]map[string]float64, len(p.States))
	for _, s := range p.States {
		for _, e := range s.From {
			transitions[e.State] = append(transitions[e.State], formatMember(s.Name, e.P))
			if e.Bias != 0 {
				if biases[e.State] == nil {
					biases[e.State] = map[string]float64{}
				}
				biases[e.State][s.Name] = e.Bias
			}
		}
	}
	var states []string
	for i, s := range p.States {
		fields := []string{formatMember("name", s.Name), formatMember("label", s.Label), formatMember("start", s.Start)}
		if s.End > 0 {
			fields = append(fields, formatMember("end", s.End))
		}
		fields = append(fields, `"transitions": `+formatBlock("{}", 3, transitions[i]))
		if bias := formatBias(s, biases[i], p.Order, []rune(p.Alphabet)); bias != "{}" {
			fields = append(fields, `"bias": `+bias)
		}
		var emissions []string
		for k, table := range s.Emit {
			emissions = append(emissions, formatRows(table, k, []rune(p.Alphabet))...)
		}
		fields = append(fields, `"emissions": `+formatBlock("{}", 3, emissions))
		states = append(states, formatBlock("{}", 2, fields))
	}
	members = append(members, `"states": `+formatBlock("[]", 1, states))
	n, err := io.WriteString(w, formatBlock("{}", 0, members)+"\n")
	return int64(n), err
}

// getMinVersion returns the lowest format version that holds p, which the most releases read.
func (p Params) getMinVersion() int {
	switch {
	case p.Separable || p.Calling != Calling{}:
		return 3
	case p.Symmetric || slices.ContainsFunc(p.States, func(s State) bool { return s.KmerBias != nil }):
		return 2
	}
	return 1
}

// formatBias returns the biases of a state: on one line, except for those of k-mers.
func formatBias(s State, transitions map[string]float64, order int, alphabet []rune) string {
	line := marshalCompact(biasFile{
		Start: s.Bias.Start, End: s.Bias.End, Symbol: s.Bias.Symbol, Transitions: transitions,
	})
	if s.KmerBias == nil {
		return line
	}
	line = strings.TrimSuffix(line, "}")
	if line != "{" {
		line += ","
	}
	return line + `"words": ` + formatBlock("{}", 3, formatRows(s.KmerBias, order, alphabet)) + "}"
}

// formatRows returns a member for each context of a table.
func formatRows(table []float64, order int, alphabet []rune) (fields []string) {
	for context := range len(table) / len(alphabet) {
		row := table[context*len(alphabet):][:len(alphabet)]
		fields = append(fields, formatMember(formatContext(context, order, alphabet), row))
	}
	return fields
}

// formatMember returns a member of an object, on one line.
func formatMember(key string, value any) string {
	return marshalCompact(key) + ": " + marshalCompact(value)
}

func marshalCompact(value any) string {
	// A validated model holds no NaN or infinity, so this cannot fail.
	text, _ := json.Marshal(value, json.Deterministic(true), jsontext.EscapeForJS(true),
		jsontext.AllowInvalidUTF8(true))
	return string(text)
}

// formatBlock returns items between brackets, one on each line.
func formatBlock(brackets string, depth int, items []string) string {
	indent := "\n" + strings.Repeat("  ", depth)
	return fmt.Sprintf("%c%s  %s%s%c", brackets[0], indent, strings.Join(items, ","+indent+"  "), indent, brackets[1])
}
