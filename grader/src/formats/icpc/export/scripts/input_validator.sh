
# Leaves out each of the options in $not_for_it, with its value.
skips_value=
for word; do
    shift
    if [ -n "$skips_value" ]; then
        skips_value=
        continue
    fi
    case " $not_for_it " in
        *" $word "*) skips_value=${word:+yes} ;;
    esac
    [ -n "$skips_value" ] || set -- "$@" "$word"
done

validator "$@"
code=$?
case $code in
    42) exit 42 ;;
    0) [ "$accepts_with_zero" = yes ] && exit 42 ;;
esac
[ "$code" -gt 125 ] && exit "$code"
exit 43
