"""What goes into the bundle. `bundle.py` runs PyInstaller on this."""

import re
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

import resvg_py
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

HERE, WORK = Path(SPECPATH), Path(workpath)
sys.path.insert(0, SPECPATH)

from notices import gather_notices

LOGO = HERE.parent / "resources/icons/potgui.svg"
UNUSED_MODULES = [
    *(f"PySide6.Qt{name}" for name in ("DBus", "Network", "Test", "UiTools")),
    *("PIL", "pkg_resources", "setuptools"),  # here only to build with
    *("_hashlib", "_ssl", "readline", "sqlite3", "ssl", "tkinter"),
]
# PyInstaller takes every plugin of a Qt module, and the libraries behind each.
UNUSED_QT = re.compile(
    r"Qt6?(EglF[Ss]|Network|Pdf|Qml|Quick|VirtualKeyboard)|opengl32sw"
    r"|PySide6.*\b(translations|egldeviceintegrations|generic)\b"
    r"|(\b|lib)q(eglfs|gtk3|linuxfb|minimal|minimalegl|tvirtualkeyboardplugin|vkkhrdisplay|vnc)\."
    r"|imageformats.(lib)?q(gif|icns|jpeg|pdf|tga|tiff|wbmp|webp)\."
)
# Fonts and graphics must come from the user's own Linux. These are what it may lack.
SYSTEM_LIBRARIES = [
    *(f"libxcb-{name}.*" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "util")),
    *("libbz2.*", "libffi.*", "liblzma.*", "libmpdec.*"),
]

found = Analysis(
    [str(HERE.parent / "potgui/__main__.py")],
    # The commands and the package's names are imported by name, as are ziamath's fonts.
    hiddenimports=[*collect_submodules("potgui"), "ziafont.fonts", "ziamath.fonts"],
    datas=[
        *copy_metadata("potgui"),  # a report states the version
        *collect_data_files("potgui"),
        *collect_data_files("latex2mathml"),
        *collect_data_files("ziafont"),
        *collect_data_files("ziamath"),
    ],
    excludes=UNUSED_MODULES,
)
found.exclude_system_libraries(SYSTEM_LIBRARIES)
found.binaries = [entry for entry in found.binaries if not UNUSED_QT.search(entry[0])]
found.datas = [entry for entry in found.datas if not UNUSED_QT.search(entry[0])]

icon = WORK / "potgui.png"  # PyInstaller turns it into .ico or .icns, with Pillow
icon.write_bytes(resvg_py.svg_to_bytes(svg_path=str(LOGO), width=1024, height=1024))
sources = [Path(source) for _, source, _ in found.pure + found.binaries + found.datas]
licences = gather_notices(sources, WORK / "licences")
modules = PYZ(found.pure)


def program(name, console):
    return EXE(modules, found.scripts, name=name, console=console, icon=icon, exclude_binaries=True)


programs = [program("potgui", console=sys.platform != "darwin")]
if sys.platform == "win32":  # where a program has a console either always or never
    programs.append(program("potgui-window", console=False))
folder = COLLECT(*programs, found.binaries, found.datas, name="potgui")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        Tree(licences, prefix="licences"),
        name="potgui.app",
        icon=str(icon),
        version=version("potgui"),
        info_plist={
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "potgui project",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": ["potgui.project"],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": "potgui.project",
                    "UTTypeDescription": "potgui project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["potgui"]},
                }
            ],
        },
    )
else:  # beside the program, where a user looks; COLLECT would put them in _internal
    shutil.copytree(licences, Path(folder.name, "licences"))
    desktop = HERE / ("windows" if sys.platform == "win32" else "linux")
    shutil.copytree(desktop, folder.name, dirs_exist_ok=True)
