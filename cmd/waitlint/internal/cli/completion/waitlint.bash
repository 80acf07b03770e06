# Load with: source <(waitlint completion bash)
_waitlint() {
  local IFS=$'\n'
  COMPREPLY=($("${COMP_WORDS[0]}" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
  if ((COMP_CWORD == 1)); then
    COMPREPLY+=($(compgen -d -- "${COMP_WORDS[1]}"))
    compopt -o filenames 2>/dev/null
  fi
}
complete -o default -F _waitlint waitlint
