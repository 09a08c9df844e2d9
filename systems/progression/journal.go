package progression

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/systems/progression/progressionapi"
)

const (
	// MaxActive is how many quests a character can have under way.
	MaxActive     = 20
	maxObjectives = 4
)

// journal is the saved section. It holds quests and objectives by name, so it outlives changes to the content.
type journal struct {
	Active [MaxActive]entry `json:"active,omitzero"` // oldest first, then empty ones
	// Finished holds names, with a space before each.
	Finished string `json:"finished,omitempty"`
	// Shelved holds a JSON list of the entries whose quests the content lacks, so that they take no room in the log.
	Shelved string `json:"shelved,omitempty"`
}

// entry is a quest under way.
type entry struct {
	Quest string `json:"quest,omitempty"`
	// Goals says what each count is of, one to a line.
	Goals  string                `json:"goals,omitempty"`
	Counts [maxObjectives]uint16 `json:"counts,omitzero"`
}

func (j *journal) find(name string) int {
	return slices.IndexFunc(j.Active[:], func(e entry) bool { return e.Quest == name })
}

func (j *journal) free() int { return j.find("") }

func (j *journal) remove(index int) {
	copy(j.Active[index:], j.Active[index+1:])
	j.Active[MaxActive-1] = entry{}
}

func (j *journal) hasFinished(name string) bool {
	for finished := range strings.FieldsSeq(j.Finished) {
		if finished == name {
			return true
		}
	}
	return false
}

// underWay yields the entries of a journal that [Progression.reconcile] has been over.
func (s *Progression) underWay(j *journal) iter.Seq2[*quest, *entry] {
	return func(yield func(*quest, *entry) bool) {
		for i := 0; i < MaxActive && j.Active[i].Quest != ""; i++ {
			if !yield(s.byName[j.Active[i].Quest], &j.Active[i]) {
				return
			}
		}
	}
}

// reconcile fits a journal to today's content.
func (s *Progression) reconcile(j *journal) error {
	if j.Active[0].Quest == "" && j.Shelved == "" {
		return nil
	}
	var shelved, missing []entry
	if j.Shelved != "" {
		if err := json.Unmarshal([]byte(j.Shelved), &shelved); err != nil {
			return err
		}
	}
	all := slices.Concat(j.Active[:], shelved)
	j.Active, j.Shelved = [MaxActive]entry{}, ""
	for _, e := range all {
		switch q := s.byName[e.Quest]; {
		case e.Quest == "" || j.find(e.Quest) >= 0 || j.hasFinished(e.Quest):
		case q == nil || j.free() < 0:
			missing = append(missing, e)
		default:
			j.Active[j.free()] = q.carryOver(e)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	text, err := json.Marshal(missing)
	j.Shelved = string(text)
	return err
}

// carryOver keeps the counts of the objectives that the quest still has.
func (q *quest) carryOver(old entry) entry {
	now, goals := entry{Quest: q.Name, Goals: q.goals}, strings.SplitN(old.Goals, "\n", maxObjectives)
	for i := range q.Objectives {
		if was := slices.Index(goals, q.Objectives[i].goal()); was >= 0 {
			now.Counts[i] = min(old.Counts[was], q.Objectives[i].Count)
		}
	}
	return now
}

func (q *quest) counts(e *entry) []uint16 { return slices.Clone(e.Counts[:len(q.Objectives)]) }

func (s *Progression) describe(j *journal) progressionapi.QuestLog {
	log := progressionapi.QuestLog{Active: []progressionapi.ActiveQuest{}, Finished: strings.Fields(j.Finished)}
	for q, e := range s.underWay(j) {
		log.Active = append(log.Active, progressionapi.ActiveQuest{Quest: q.Name, Counts: q.counts(e)})
	}
	return log
}
