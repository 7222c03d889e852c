package speech

import "strconv"

// Address names a record for show: by its uuid, or without one by its offset.
func Address(session, uuid string, offset int64) string {
	if uuid == "" {
		return Short(session) + ":@" + strconv.FormatInt(offset, 10)
	}
	return Short(session) + ":" + Short(uuid)
}

// Short returns as much of an id as is printed.
func Short(id string) string { return id[:min(len(id), 8)] }
