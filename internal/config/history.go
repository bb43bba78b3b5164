package config

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

const (
	defaultHistoryDays, mostHistoryDays           = 90, 36_500
	defaultHistoryMegabytes, mostHistoryMegabytes = 1000, 10_000_000
)

// History bounds what is kept of ended tasks. Zero means no bound.
type History struct {
	Age   time.Duration
	Bytes int64
}

func chooseHistory(from sources, saved file) (History, error) {
	days, daysErr := parseBound(from.pick("history_days", string(saved.HistoryDays), "TABHAND_HISTORY_DAYS"), defaultHistoryDays, mostHistoryDays)
	megabytes, sizeErr := parseBound(from.pick("history_mb", string(saved.HistoryMB), "TABHAND_HISTORY_MB"), defaultHistoryMegabytes, mostHistoryMegabytes)
	return History{Age: time.Duration(days) * 24 * time.Hour, Bytes: int64(megabytes) << 20}, errors.Join(daysErr, sizeErr)
}

func parseBound(given setting, usual, most int) (int, error) {
	count, err := parseCount(given, usual, most)
	if err != nil && strings.TrimSuffix(given.value, ".0") != "0" {
		return 0, fmt.Errorf("%w, or 0 for no limit", err)
	}
	return count, nil
}
