package save

import "encoding/json"

// Pack makes a parcel's body from plain data. It panics on what JSON cannot hold.
func Pack(body any) []byte {
	data, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	return data
}

// Unpack reads a body from [Pack], in the parcel's handler. It panics on any
// other, so that the parcel is set aside for the operator with its value.
func Unpack[T any](p Parcel) (body T) {
	if err := json.Unmarshal(p.Body, &body); err != nil {
		panic(err)
	}
	return body
}
