# Completion for gnarl. It reads the --help of the command that is being typed, so it also knows a
# pass that gnarl-cc has linked in.
# shellcheck shell=bash

# _gnarl_list HELP HEADING: the names under a heading.
_gnarl_list() {
   sed -n "/^$2:/,/^\$/s/^  \([^ ]\+\).*/\1/p" <<<"$1"
}

# _gnarl_values HELP OPTION: nothing for a path or a number.
_gnarl_values() {
   local word='[a-z][a-z-]*' line
   line=$(grep -E -- "^ +(-., )?$2=" <<<"$1")
   if [[ $2 == --target ]]; then
      _gnarl_list "$1" Targets
   elif [[ $2 == --passes ]]; then
      _gnarl_list "$1" Passes
   elif [[ $line =~ =FORMAT && $(_gnarl_list "$1" Formats) && $2 != --from ]]; then
      _gnarl_list "$1" Formats
   elif [[ $line =~ =(NAME|FORMAT) && ${line%%(*} =~ ($word, )*$word\ or\ $word ]]; then
      sed 's/,//g; s/ or / /' <<<"${BASH_REMATCH[0]}"
   fi
}

_gnarl() {
   local program=${1/#\~\//$HOME/} current=$2 option=$3 help words='' ahead='' command=()
   # bash makes three words of --option=value.
   [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
   [[ $current != = ]] || current=
   ((COMP_CWORD == 1)) || command=("${COMP_WORDS[1]}")
   help=$(ARGP_HELP_FMT=rmargin=10000 LC_ALL=C "$program" "${command[@]}" --help 2>/dev/null) ||
      return 0

   if [[ $option =~ ^--[a-z-]+$ && $help == *" $option="* ]]; then
      words=$(_gnarl_values "$help" "$option")
      [[ $current != *,* ]] || ahead=${current%,*},
   elif [[ $current == -* ]]; then
      words=$(sed -nE 's/^  (-.,|   ) (--[a-z-]+).*/\2/p' <<<"$help")
   elif ((COMP_CWORD == 1)); then
      words=$(_gnarl_list "$help" Commands)
   fi
   mapfile -t COMPREPLY < <(compgen -P "$ahead" -W "$words" -- "${current#"$ahead"}")
}

complete -o default -F _gnarl gnarl
