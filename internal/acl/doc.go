// Package acl decides who may connect and what they may do, by Redis's rules.
//
// A [User] has passwords and one or more selectors. A [Selector] is a set of
// commands, key patterns and channel patterns, and a request is allowed if any one
// selector allows all of it. Both are built by applying rules such as "+@read"
// from left to right, and describe themselves in rules that rebuild them.
//
// A [Guard] holds the users and knows whose each client is. It counts the clients
// that have yet to authenticate and those whose user is restricted, and switches
// its two gates on only while there are any.
package acl
