# Problem package format example: passfail
n in -1000..1000
