apiVersion: v2
name: sluicegate
description: A policy and security gateway for AI agents that use MCP servers
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.30.0-0"
