
input=$1 answer=$2 feedback=${3%/}
shift 3
log=$feedback/judgemessage.txt

# In the legacy format, each group says here what its cases are worth.
worth= fixed= whole=
for word; do
    shift
    case $word in
        countercase_worth=*) worth=${word#*=} ;;
        countercase_fixed=*) worth=${word#*=} fixed=yes ;;
        countercase_whole=*) worth=${word#*=} whole=yes ;;
        *) set -- "$@" "$word" ;;
    esac
done

calculate() { LC_ALL=C awk -v a="$2" -v b="$3" "BEGIN { $1 }"; }

reject() {
    rm -f "$feedback/score.txt" "$feedback/score_multiplier.txt"
    exit 43
}

accept() {
    if [ -n "$whole" ] && { [ -f "$feedback/score.txt" ] || [ -f "$feedback/score_multiplier.txt" ]; }; then
        echo "the checker gave a score in a group that is pass-fail" >&2
        exit 1
    fi
    if [ -n "$worth" ]; then
        share=1
        [ -z "$fixed" ] && [ -f "$feedback/score_multiplier.txt" ] && share=$(cat "$feedback/score_multiplier.txt")
        if [ -n "$fixed" ] || [ ! -f "$feedback/score.txt" ]; then
            calculate 'printf "%.12g\n", a * b' "$worth" "$share" >"$feedback/score.txt"
        fi
        rm -f "$feedback/score_multiplier.txt"
    fi
    exit 42
}

# Sets $verdict, and $points if there are any.
read_verdict() {
    set -- $(testlib_verdict "$@")
    verdict=$1
    case $verdict in points | partial) points=$2 ;; esac
}

# Returns only if the testlib program that ended with this code lets the output pass.
conclude() {
    read_verdict "$1" "$log"
    case $verdict:$scores in
        accepted:*) ;;
        failed:*) cat "$log" >&2; exit 1 ;;
        rejected:* | partial:none) reject ;;
        points:none) calculate 'exit !(a >= 1)' "$points" || reject ;;
        *) calculate 'exit !(a > 0)' "${points:-0}" || reject ;;
    esac
}

# Without scores, points pass only if the answer itself gets no more.
require_full_marks() {
    earned=$points
    checker "$input" "$answer" "$answer" >/dev/null 2>"$output"
    read_verdict $? "$output"
    case $verdict in
        points) calculate 'exit !(a >= b * (1 - 1e-9))' "$earned" "$points" || reject ;;
        *) calculate 'exit !(a == 1 || a == 100)' "$earned" || reject ;;
    esac
}

if [ "$protocol" = icpc ]; then
    checker "$input" "$answer" "$feedback/" "$@"
    code=$?
    [ "$code" = 42 ] && accept
    [ "$code" = 43 ] && reject
    exit "$code"
fi

output=$feedback/countercase-output points=
trap 'rm -f "$output"' EXIT
if [ "$has_interactor" = yes ]; then
    : >"$output"
    interactor "$input" "$output" "$answer" 2>"$log"
    conclude $?
else
    cat >"$output"
fi
if [ "$has_checker" = yes ]; then
    checker "$input" "$output" "$answer" </dev/null >/dev/null 2>"$log"
    conclude $?
    [ "$verdict:$scores" = points:none ] && require_full_marks
fi
case ${points:+$scores} in
    points) echo "$points" >"$feedback/score.txt" ;;
    percent) calculate 'printf "%.12g\n", (a > 100 ? 1 : a / 100)' "$points" >"$feedback/score_multiplier.txt" ;;
esac
accept
