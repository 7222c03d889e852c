// Package e2e runs carryover under the real Claude Code, Codex and Gemini CLI,
// and asserts on what the model is sent. It holds tests only, behind the build
// tag e2e:
//
//	make e2e
//	make e2e CLIENT=2.1.139 RUN=Subagent
//	make e2e RUN='Codex|Gemini|OtherHosts'
//
// Each client comes from npm. It runs with an empty environment, a scratch home
// and a dummy key, in a network namespace that holds nothing but a scripted
// model on loopback.
//
// A scenario makes a world, opens a session, and says what the model replies:
//
//	w := installed(t)
//	s := w.open()
//	s.ask("Leave migrations/ alone.", say("Understood."))
//	s.compact("The user is working on a shop.")
//	turn := s.ask("Go on.", bash("ls"), say("Done."))
//	wantIn(t, turn.first().digest(t), "Leave migrations/ alone.")
//
// A world whose test fails is kept, and its path is logged.
package e2e
