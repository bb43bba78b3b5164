package task

import (
	"os"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/webm"
)

// maxRecordingBytes is the size past which a recording gets no more frames.
const maxRecordingBytes = 100 << 20

// recordingRoom is how many more bytes of video the task wants.
func (t *Task) recordingRoom() int64 {
	if !t.config.get().Record {
		return 0
	}
	return max(0, maxRecordingBytes-sizeOf(t.Home.Recording(t.id)))
}

func (t *Task) keepFootage(footage protocol.Footage) {
	if t.recordingRoom() == 0 {
		return
	}
	err := os.MkdirAll(t.Home.TaskDir(t.id), 0o700)
	if err == nil {
		err = webm.Append(t.Home.Recording(t.id), webm.Frame{
			AfterMillis: footage.AfterMillis, Key: footage.Key, Width: footage.Width, Height: footage.Height, Data: footage.Data,
		})
	}
	if err != nil && footage.Key { // Not for every frame, ten times a second.
		t.log.Warn("cannot write the recording", zap.Error(err))
	}
}

// filesOf names the files that a task has beside the store.
func (s *services) filesOf(id string) (files protocol.Files) {
	if size := sizeOf(s.Home.Recording(id)); size > 0 {
		files.Recording, files.RecordingCut = s.Home.Recording(id), size >= maxRecordingBytes
	}
	if sizeOf(s.Home.ModelLog(id)) > 0 {
		files.ModelLog = s.Home.ModelLog(id)
	}
	return files
}

// fileLines are the lines with which an ended task's result names its files.
func (s *services) fileLines(id string) string {
	files := s.filesOf(id)
	return either(files.Recording != "", "\nrecording: "+files.Recording, "") +
		either(files.RecordingCut, "\nThe recording reached its size limit before the task ended.", "") +
		either(files.ModelLog != "", "\nmodel_log: "+files.ModelLog, "")
}

// sizeOf is zero for a file that is not there.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
