# Sourced by the other scripts. Finds or installs QGIS and points it at a throw-away profile.
#
# FCKMEANS_QGIS picks one: "system", "conda", or the prefix of a conda environment.
# Sets $python and QGIS_PROCESS, besides what common.sh sets.

source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
conda_qgis=$cache/qgis-3.44

use_prefix() {
    python=$1/bin/python
    export QGIS_PREFIX_PATH=$1 PATH=$1/bin:$PATH QT_PLUGIN_PATH=$1/plugins
    export PYTHONPATH=$1/share/qgis/python:$1/share/qgis/python/plugins
    # Debian's qgis_process is a wrapper that passes an option the program rejects.
    QGIS_PROCESS=$1/bin/qgis_process
    [ ! -x "$QGIS_PROCESS.bin" ] || QGIS_PROCESS=$QGIS_PROCESS.bin
    export QGIS_PROCESS
    if [ -d "$1/conda-meta" ]; then
        export PROJ_DATA=$1/share/proj GDAL_DATA=$1/share/gdal GDAL_DRIVER_PATH=$1/lib/gdalplugins
    else
        python=$1/bin/python3
    fi
}

use_conda() {
    if [ ! -x "$conda_qgis/bin/qgis_process" ]; then
        echo "Installing QGIS 3.44 from conda-forge into $conda_qgis (about 3 GB)." >&2
        "${conda:?needs micromamba, mamba or conda}" create -y -q -p "$conda_qgis" \
            --override-channels -c conda-forge qgis=3.44 python=3.12 scipy pip >&2
    fi
    use_prefix "$conda_qgis"
}

use_system() {
    apt_install qgis python3-qgis qgis-providers python3-scipy python3-venv fonts-dejavu-core
    use_prefix /usr
}

use_any() {
    if command -v qgis_process >/dev/null; then
        use_prefix "$(dirname "$(dirname "$(readlink -f "$(command -v qgis_process)")")")"
    elif [ -n "$conda" ] || [ -d "$conda_qgis" ]; then
        use_conda
    elif command -v apt-get >/dev/null; then
        use_system
    else
        echo "Install QGIS 3.22 or later (https://qgis.org) and put qgis_process on PATH." >&2
        exit 1
    fi
}

# Makes $python one that sees QGIS and the packages in a requirements file.
add_packages() {
    local venv pins
    venv=$cache/venv-$({ echo "$python"; "$python" -V; cat "$1"; } | cksum | cut -d ' ' -f 1)
    if [ ! -e "$venv/complete" ]; then
        echo "Installing the packages in $1 into $venv." >&2
        "$python" -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
        "$python" -m venv --clear --system-site-packages "$venv"
        # QGIS's own NumPy and SciPy are the ones under test, so pip may not replace them.
        pins=$("$python" -c 'import numpy as n, scipy as s; print(f"numpy=={n.__version__} scipy=={s.__version__}")')
        # shellcheck disable=SC2086
        "$venv/bin/python" -m pip install -q -r "$1" $pins >&2
        touch "$venv/complete"
    fi
    python=$venv/bin/python
}

case ${FCKMEANS_QGIS:-} in
    "") use_any ;;
    system) use_system ;;
    conda) use_conda ;;
    *) use_prefix "$FCKMEANS_QGIS" ;;
esac

if ! "$python" -c 'import scipy' 2>/dev/null; then
    if [ "$QGIS_PREFIX_PATH" = /usr ] && command -v apt-get >/dev/null; then
        apt_install python3-scipy
    else
        echo "Install SciPy for $python, the Python that QGIS runs on." >&2
        exit 1
    fi
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -m 700 "$scratch/plugins" "$scratch/run"
ln -s "$root" "$scratch/plugins/fckmeans"
export QGIS_CUSTOM_CONFIG_PATH=$scratch/profile QGIS_PLUGINPATH=$scratch/plugins
export PYTHONPATH=$scratch/plugins:$PYTHONPATH PYTHONPYCACHEPREFIX=$cache/bytecode
export QT_QPA_PLATFORM=offscreen XDG_RUNTIME_DIR=$scratch/run
export XDG_CONFIG_HOME=$scratch/config XDG_DATA_HOME=$scratch/data
