package main

type cueCommands struct{}
