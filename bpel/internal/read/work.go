package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// work returns what an element and its descriptors say about the work that it stands for, or nil.
func (r *reader) work(e *source.Element) *tree.Work {
	w := &tree.Work{}
	switch {
	case e.Name == "exec", e.Name == "invoke" && child(e, wpc, "script") != nil:
		w.Kinds = []system.ActivityKind{system.ScriptKind}
	case e.Name == "call" && e.Space == bpelx:
		w.Kinds = []system.ActivityKind{system.SubprocessKind}
	case e.Name == "invoke" && len(r.components) > 0:
		link := attr(e, "partnerLink")
		w.Kinds = r.finder.Access(r.components[0], link, attr(e, "operation")).Kinds()
		w.Assignees, w.Roles = r.finder.Performers(r.components[0], link)
	case e.Name == "peopleActivity":
		r.potentialOwners(e, w)
	case e.Name == "activityExtension":
		w.Kinds = tibcoKinds(e.Child("config").Child("BWActivity"))
	case isREST(e.Space):
		w.Kinds = project.HTTPAccess(e.Name).Kinds()
	default:
		return nil
	}
	if len(w.Assignees) > 0 && len(w.Roles) > 0 {
		w.Assignees = []string{system.Anybody} // one of the users, or any member of the groups
	}
	return w
}

// The starts of TIBCO's activity types that only read, and of those that change or send something.
var (
	tibcoReads  = []string{"bw.jdbc.jdbcquery", "bw.file.read", "bw.file.list", "bw.ftp.ftpget", "bw.ftp.ftpdir", "bw.sftp.get"}
	tibcoWrites = []string{
		"bw.jdbc.update", "bw.jms.send", "bw.jms.reply", "bw.kafka.send", "bw.tcp.write", "bw.mail.send", "bw.rv.publish", "bw.file.write", "bw.file.create",
		"bw.file.remove", "bw.file.rename", "bw.file.copy", "bw.ftp.ftpput", "bw.ftp.ftpdelete", "bw.ftp.ftprename", "bw.sftp.put", "bw.sftp.delete",
	}
)

func tibcoKinds(activity *source.Element) []system.ActivityKind {
	isType := func(prefix string) bool {
		return strings.HasPrefix(strings.ToLower(attr(activity, "activityTypeID")), prefix)
	}
	switch {
	case isType("bw.java."):
		return []system.ActivityKind{system.ScriptKind}
	case isType("bw.generalactivities.mapper"), isType("bw.generalactivities.bwassign"):
		return []system.ActivityKind{system.AssignKind}
	case slices.ContainsFunc(tibcoReads, isType):
		return project.Reads.Kinds()
	case slices.ContainsFunc(tibcoWrites, isType):
		return project.Writes.Kinds()
	}
	for e := range activity.Descendants() {
		if method := cmp.Or(attr(e, "httpMethod"), attr(e, "method")); method != "" {
			return project.HTTPAccess(method).Kinds()
		}
	}
	return nil
}

// potentialOwners reads those of a people activity, or else of the task that it refers to.
func (r *reader) potentialOwners(activity *source.Element, w *tree.Work) {
	places := []*source.Element{activity}
	for task := range r.root.Child("humanInteractions").Child("tasks").All("task") {
		if reference := attr(activity.Child("localTask"), "reference"); attr(task, "name") == reference[strings.LastIndex(reference, ":")+1:] {
			places = append(places, task)
		}
	}
	for _, place := range places {
		for e := range place.Descendants() {
			if e.Name == "potentialOwners" {
				addOwners(e.Child("from"), w)
				return
			}
		}
	}
}

func addOwners(from *source.Element, w *tree.Work) {
	if group := attr(from, "logicalPeopleGroup"); group != "" {
		w.Roles = []string{group}
	}
	for e := range from.Child("literal").Descendants() {
		switch e.Name {
		case "user":
			w.Assignees = append(w.Assignees, e.Value())
		case "group":
			w.Roles = append(w.Roles, e.Value())
		}
	}
}
