package lab

import (
	"io/fs"
	"strings"
)

// Lesson is one of the files in lessons/: a "# Title", and then for each step a
// paragraph followed by its commands, each after "> ".
type Lesson struct {
	Title string `json:"title"`
	Steps []Step `json:"steps"`
}

// Step is a few commands, and a paragraph about what they show.
type Step struct {
	Text     string   `json:"text"` // with code between backquotes
	Commands []string `json:"commands"`
}

// Lessons returns the lessons in order.
func Lessons() ([]Lesson, error) {
	entries, err := fs.ReadDir(files, "lessons")
	if err != nil {
		return nil, err
	}
	var lessons []Lesson
	for _, entry := range entries {
		text, err := files.ReadFile("lessons/" + entry.Name())
		if err != nil {
			return nil, err
		}
		lessons = append(lessons, parseLesson(string(text)))
	}
	return lessons, nil
}

func parseLesson(text string) Lesson {
	blocks := strings.Split(strings.TrimSpace(text), "\n\n")
	lesson := Lesson{Title: strings.TrimPrefix(blocks[0], "# ")}
	for _, block := range blocks[1:] {
		parts := strings.Split(block, "\n> ")
		lesson.Steps = append(lesson.Steps, Step{strings.ReplaceAll(parts[0], "\n", " "), parts[1:]})
	}
	return lesson
}
