package audit

import (
	"fmt"
	"strings"
)

// String is the report for a person: the verdict, and a line for each thing that is wrong.
func (r Report) String() string {
	verdict := "balanced"
	if !r.Balanced {
		verdict = "NOT balanced"
	}
	lines := []string{fmt.Sprintf("%s: %d records, %d kinds of item, %d parcels waiting, %d delivered",
		verdict, r.Records, len(r.Items), r.ParcelsWaiting, r.ParcelsDelivered)}
	for _, item := range r.Items {
		off := fmt.Sprintf("%d too many", item.Off)
		if item.Off < 0 {
			off = fmt.Sprintf("%d missing", uint64(-item.Off))
		}
		if item.Off != 0 {
			lines = append(lines, fmt.Sprintf("%q: %s (made %d, destroyed %d, in records %v, in parcels %v)",
				item.Name, off, item.Made, item.Destroyed, item.InRecords, item.InParcels))
		}
	}
	lines = append(lines, r.Faults...)
	if r.FaultsUnlisted > 0 {
		lines = append(lines, fmt.Sprintf("and %d more faults", r.FaultsUnlisted))
	}
	return strings.Join(lines, "\n")
}
