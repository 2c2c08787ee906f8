# Problem package format example: scoring
n in -1000..1000
