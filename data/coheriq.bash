# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# Completion for coheriq. It asks the command itself for its subcommands, options and names.

# Offers the lines of standard input that start with $1. They stay text: `compgen -W` would expand them.
_coheriq_offer() {
  local line
  while IFS= read -r line; do
    [[ $line != "$1"* ]] || COMPREPLY+=("$(printf %q "$line")${2-}")
  done
}

# Lists the names at one depth of `coheriq list --json`: _coheriq_names COMMAND INDENT [DOMAIN]
_coheriq_names() {
  "$1" list --json -- "${@:3}" 2> /dev/null |
    sed -n "/^ \{$2\}\"name\": \"/ { s///; s/\",\$//; s/\\\\\([\"\\\\]\)/\1/g; p; }"
}

_coheriq() {
  local program=${1/#\~\//$HOME/} word=$2 line=${COMP_LINE:0:COMP_POINT} subcommand=${COMP_WORDS[1]}
  local previous=$3 operands=() i
  COMPREPLY=()

  if ((COMP_CWORD == 1)); then
    _coheriq_offer "$word" < <(
      "$program" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p'
      printf '%s\n' --help --version
    )
    return
  fi

  for ((i = 2; i < COMP_CWORD; i++)); do
    case ${COMP_WORDS[i]} in
      --)
        [[ $subcommand == @(run|compare|record) ]] || continue
        # From here on it is another program's command line.
        if declare -F _command_offset > /dev/null; then
          _command_offset $((i + 1))
        elif ((i + 1 == COMP_CWORD)); then
          _coheriq_offer "$word" < <(compgen -c -- "$word")
        else
          compopt -o default 2> /dev/null
        fi
        return 0
        ;;
      --language | --folder | --class | --recording | --report | --keep | --output | -o | --max-*)
        [[ ${COMP_WORDS[++i]} != = ]] || ((++i))
        ;;
      -*) ;;
      *) operands+=("${COMP_WORDS[i]}") ;;
    esac
  done

  # Bash breaks words at "=", so the word before this one is found in the line.
  if [[ $line == *="$word" ]]; then
    previous=${line%="$word"}
    previous=${previous##* }
  fi

  if [[ $previous == --language ]]; then
    _coheriq_offer "$word" <<< $'c\npython'
  elif [[ $previous == @(--folder|--keep) ]]; then
    compopt -o dirnames 2> /dev/null
  elif [[ $previous == @(--recording|--report|--output|-o) ]]; then
    compopt -o default 2> /dev/null
  elif [[ $previous == @(--class|--max-*) ]]; then
    return 0
  elif [[ $word == -* ]]; then
    _coheriq_offer "$word" < <("$program" "$subcommand" --help 2> /dev/null | grep -o -- '--[a-z][a-z-]*')
  elif [[ $subcommand == @(run|compare) && $line == *="$word" ]]; then
    _coheriq_offer "$word" < <(_coheriq_names "$program" 10 "$previous" && echo auto)
  elif [[ $subcommand == @(run|compare) ]]; then
    _coheriq_offer "$word" = < <(_coheriq_names "$program" 6)
    compopt -o nospace 2> /dev/null
  else
    case $subcommand:${#operands[@]}:${operands[0]-} in
      new:0:) _coheriq_offer "$word" <<< $'domain\nengine' ;;
      new:1:engine | record:* | *:0:) _coheriq_offer "$word" < <(_coheriq_names "$program" 6) ;;
      inspect:1:* | verify:1:* | probe:*)
        _coheriq_offer "$word" < <(_coheriq_names "$program" 10 "${operands[0]}")
        ;;
    esac
  fi
  return 0
}

complete -F _coheriq coheriq
