
# Prints the verdict of a testlib program that ended with the code $1 and wrote the messages in the file
# $2, and then its points. The last line that agrees with the code decides.
testlib_verdict() {
    LC_ALL=C awk -v code="$1" '
        BEGIN { plain = code == 0 ? "accepted" : code ~ /^[1248]$/ ? "rejected" : "failed" }
        /^(Traceback \(most recent call last\)|Exception in thread "|Node\.js v|goroutine 1 \[)/ { crashed = 1 }
        /^(Unhandled Exception:|terminate called after throwing)/ { crashed = 1 }
        /AssertionError/ { asserted = 1 }
        /^ok / { if (code == 0) said = plain; next }
        match($0 " ", /wrong answer |wrong output format |unexpected eof |FAIL |partially correct \([0-9]+\)|points points_info=[^ ]* |points [-+]?[.0-9]+([eE][-+]?[0-9]+)?[ \r]/) {
            words = substr($0, RSTART, RLENGTH)
            if (sub(/^partially correct \(/, "", words)) {
                number = words + 0
                if (number % 256 == code || (number + 50) % 256 == code) said = "partial " number
            } else if (sub(/^points points_info=/, "", words)) {
                if (code == 7) said = "partial " (words ~ /^[-+]?[.0-9]+([eE][-+]?[0-9]+)? ?$/ ? words : "")
            } else if (sub(/^points /, "", words)) {
                sub(/[ \r]/, "", words)
                if (code == 7) said = "points " words
            } else if (plain == (words == "FAIL " ? "failed" : "rejected")) {
                said = plain
            }
        }
        END { print (said ? said : code != 0 && crashed && !asserted ? "failed" : plain) }
    ' "$2"
}
