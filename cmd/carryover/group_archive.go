package main

type archiveCommands struct{}
