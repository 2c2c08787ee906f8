# Problem package format example: maximal
n in -1000..1000
