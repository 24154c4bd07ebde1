package graph

// Doubt is why a fact is derived rather than stated. A nil *Doubt means proven.
type Doubt struct {
	Reason     string
	Confidence float64
	// Model is the path of the project's own model that the fact rests on, or "".
	Model string
}

// Weaker returns the less confident of two doubts. It names a model if either does.
func (d *Doubt) Weaker(other *Doubt) *Doubt {
	if d == nil || other != nil && other.Confidence < d.Confidence {
		d, other = other, d
	}
	if other != nil && other.Model != "" && d.Model == "" {
		return &Doubt{d.Reason, d.Confidence, other.Model}
	}
	return d
}

// Grade is a kind of doubt, with the confidence of the facts that have it.
type Grade float64

// The grades: every confidence in an answer is one of these. docs/figures.md says which were measured.
const (
	Hinted     Grade = 0.99 // the source says so, and nothing enforces it
	AlmostSure Grade = 0.95 // only an unusual set-up makes it false
	Assigned   Grade = 0.94 // a type, from the values that are assigned
	Usual      Grade = 0.9  // a convention, or a condition that mostly holds
	Decorated  Grade = 0.86 // a function, behind a decorator that may replace it
	VeryLikely Grade = 0.85 // the best match, where little competes
	Likely     Grade = 0.8  // a piece is inferred
	Probable   Grade = 0.7  // a piece is missing, and the rest fits
	Plausible  Grade = 0.6  // one of a few candidates
	Possible   Grade = 0.5  // nothing rules it out
	Doubtful   Grade = 0.4  // another reading fits better
	Unlikely   Grade = 0.3  // only the name matches
	Remote     Grade = 0.1  // nothing is known of it
)

// Because returns a doubt of this grade.
func (g Grade) Because(reason string) *Doubt { return &Doubt{Reason: reason, Confidence: float64(g)} }
