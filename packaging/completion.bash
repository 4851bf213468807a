# shellcheck shell=bash
# Bash completion for voxlens and voxlens-cli. Commands, flags and steps are asked of the programs.

_voxlens_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

# Completes a step's name, or after its colon the next parameter.
_voxlens_step() {
    local cli=$1 typed=$2 parameters
    if [[ $typed != *:* ]]; then
        _voxlens_offer "$("$cli" ops | sed -n 's/^  \([a-z][a-z0-9]*\) .*/\1/p')" "$typed"
    elif [[ ${typed##*[:,]} == *=* ]]; then
        compopt -o default 2>/dev/null
    else
        parameters=$("$cli" ops | sed -n "/^  ${typed%%[^a-z0-9]*} /{n;s/^ *(\(.*\))$/\1,/p}")
        _voxlens_offer "${parameters//,/=}" "${typed##*[:,]}"
        # Bash replaces what follows the last colon or equals sign.
        local kept=${typed##*[:=]}
        COMPREPLY=("${COMPREPLY[@]/#/${kept%"${typed##*[:,]}"}}")
    fi
    compopt -o nospace 2>/dev/null
}

_voxlens() {
    local cur prev words cword
    _init_completion -n := || return
    local cli=${1%-cli}-cli help=("$1")
    if [[ $1 == "$cli" ]]; then
        if ((cword == 1)); then
            _voxlens_offer "--help --version $("$cli" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')" "$cur"
            return
        fi
        help+=("${words[1]}")
    fi
    case $prev in
    --step) _voxlens_step "$cli" "$cur" ;;
    ops) _voxlens_offer "$("$cli" ops | sed -n 's/^  \([a-z][a-z0-9]*\) .*/\1/p')" "$cur" ;;
    --device) _voxlens_offer "cpu gpu" "$cur" ;;
    --content) _voxlens_offer "intensity mask labels" "$cur" ;;
    --align) _voxlens_offer "index space" "$cur" ;;
    --unit) _voxlens_offer "m mm um nm angstrom pixel" "$cur" ;;
    --raw-type) _voxlens_offer "uint8 int8 uint16 int16 uint32 int32 float32 float64" "$cur" ;;
    *)
        if [[ $cur == -* ]]; then
            _voxlens_offer "$("${help[@]}" --help | grep -o '^  -[^ ]*' | tr , ' ')" "$cur"
        else
            _filedir
        fi
        ;;
    esac
}

complete -F _voxlens voxlens voxlens-cli
