"""Shell completion, written out from the argument parsers so that it cannot fall behind them."""

from __future__ import annotations

from gpupick.catalog import Catalog, squash
from gpupick.cli.arguments import VERBS, parser_of
from gpupick.model.launchers import LAUNCHERS
from gpupick.need.vocabulary import COMPLETIONS

_SCRIPT = """\
_gpupick() {{
    local word verb= words options current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}}
    COMPREPLY=()
    for word in "${{COMP_WORDS[@]:1:$((COMP_CWORD-1))}}"; do
        [[ $word == -- ]] && return
        [[ -z $verb && " {verbs} " == *" $word "* ]] && verb=$word
    done
    case $verb in
{cases}
    esac
    case $previous in
        --launcher) words="{launchers}" ;;
        --from|--site|--catalog|--open|--script|--container) return ;;
        *) [[ $current == -* ]] && words=$options ;;
    esac
    COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _gpupick gpupick
"""
_ZSH = "autoload -U +X compinit bashcompinit\n(( $+functions[compdef] )) || compinit -i -D\nbashcompinit\n"


def completion_script(shell: str, catalog: Catalog) -> str:
    verbs = " ".join(filter(None, VERBS))
    names = (
        *(word for word in COMPLETIONS if " " not in word),
        *catalog.architectures,
        *catalog.vendors,
        *catalog.models,
    )
    need = " ".join(dict.fromkeys(map(squash, names)))
    cases = []
    for verb in VERBS:
        actions = parser_of(verb)._actions
        options = " ".join(flag for action in actions for flag in action.option_strings if flag.startswith("--"))
        words = verbs if not verb else need if any(action.dest in ("words", "query") for action in actions) else ""
        cases.append(f'        "{verb}") words="{words}" options="{options}" ;;')
    return _ZSH * (shell == "zsh") + _SCRIPT.format(verbs=verbs, cases="\n".join(cases), launchers=" ".join(LAUNCHERS))
