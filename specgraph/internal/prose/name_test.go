package prose

import "testing"

func TestIsDate(t *testing.T) {
	for text, want := range map[string]bool{
		"2024-01-31-a": true, "20240131-a": true, "240131-a": true, "202401-a": true, "20260319-143022-a": true,
		"2024-a": false, "000022-a": false, "000101-a": false, "100001-a": false, "1000001-a": false, "00000022-a": false,
	} {
		if n, _ := ParseName(text); n.IsDate() != want {
			t.Errorf("%s: want %t", text, want)
		}
	}
}
