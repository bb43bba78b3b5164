package task

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/task/store"
)

// storedSettings are a task's settings, less any credential.
type storedSettings struct {
	config.Settings
	// ModelHash stands in for a model that has a credential, which stays in memory only.
	ModelHash string `json:"model_hash,omitempty"`
}

// hashOf names its fields, so that a later one does not change the hashes that are stored.
func hashOf(model config.Model) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "{%q %q %q %q}", model.BaseURL, model.APIKey, model.Name, model.API))
	return hex.EncodeToString(sum[:16])
}

func hasCredential(model config.Model) bool {
	return model.APIKey != "" || strings.ContainsAny(model.BaseURL, "@?")
}

// learn remembers a model's credential for the tasks that were started with it, and reports whether it is new.
func (m *Manager) learn(model config.Model) bool {
	if !hasCredential(model) {
		return false
	}
	_, known := m.models.LoadOrStore(hashOf(model), model)
	return !known
}

// configure gives a task its settings.
func (t *Task) configure(settings config.Settings) {
	t.mu.Lock()
	if settings.Browser.Profile == "" && settings.Browser.Mode == t.settings.Browser.Mode {
		settings.Browser.Profile = t.settings.Browser.Profile
	}
	hadModel := t.settings.Model.IsSet()
	t.settings = settings
	t.mu.Unlock()
	stored := storedSettings{Settings: settings}
	if hasCredential(settings.Model) {
		t.manager.learn(settings.Model)
		stored.Model, stored.ModelHash = config.Model{}, hashOf(settings.Model)
	} else if !hadModel && !settings.Model.IsSet() {
		stored.ModelHash = t.manager.modelHashOf(t.id) // Its key may only be unknown since a restart.
	}
	if err := t.manager.Store.Attach(t.id, store.Settings, stored); err != nil {
		t.log.Error("cannot store the task's settings", zap.Error(err))
	}
}

// modelHashOf returns what stands in for a task's model, if that has a credential.
func (m *Manager) modelHashOf(id string) string {
	var stored storedSettings
	_ = m.Store.Attached(id, store.Settings, &stored) // A new task has none.
	return stored.ModelHash
}

// settingsOf returns the settings that a task last ran with. Their model is unset if its credential
// is in neither config.json nor any call since the daemon started.
func (m *Manager) settingsOf(id string) (config.Settings, error) {
	var stored storedSettings
	if err := m.Store.AttachedIfAny(id, store.Settings, &stored); err != nil {
		return config.Settings{}, err
	}
	if stored.ModelHash != "" {
		own, _ := m.Settings() // Broken settings only mean that they hold no model.
		m.learn(own.Model)
		if model, ok := m.models.Load(stored.ModelHash); ok {
			stored.Model, _ = model.(config.Model)
		}
	}
	return stored.Settings, nil
}

// canDrive says why some settings cannot continue a task.
func canDrive(source store.Source, settings config.Settings) error {
	if source == store.FromModel && !settings.Model.IsSet() {
		return errors.New("a model was driving this task, and it is not set here; call resume_task from the client that has it, or take the task over by giving its task_id to the browser tools")
	}
	return nil
}

func (t *Task) currentSettings() config.Settings {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.settings
}
