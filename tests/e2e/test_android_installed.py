"""The real APK and layer, out of a .deb and onto a device through the real adb."""

import json

from android_harness import APK, LAYER_APP
from fake_adbd import AdbCase, Device
from harness import BUILD, SCENES

GAME = "com.example.game"


class FromTheDeb(AdbCase):
    def test_the_viewer_finds_and_pushes_what_was_packed_with_it(self) -> None:
        self.environment["LIBGL_ALWAYS_SOFTWARE"] = "1"
        self.run_program(
            "cpack", "-G", "DEB", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder
        )
        (deb,) = self.folder.glob("*.deb")
        # Android's libraries must not be taken for this machine's.
        self.assertNotIn("-dev", self.run_program("dpkg-deb", "--field", deb, "Depends").stdout)
        self.run_program("dpkg-deb", "--extract", deb, "root")
        snapshot = ("root/usr/bin/framemon", "snapshot", "--frames", 10, "adb")

        device = Device(self, {})
        pushed = device.home / "data" / GAME / "libframemon_layer.so"
        device.change(
            apps={
                "dev.framemon.scenes": {"command": [SCENES, "--offscreen", "--size", "64x64"]},
                GAME: {"command": ["sleep", "600"], "with_layer": [LAYER_APP, pushed]},
            }
        )
        self.plug_in(device)
        self.run_program(*snapshot, "--install")
        self.assertEqual((device.home / "installed.apk").read_bytes(), APK.read_bytes())
        watched = self.run_program(*snapshot, "--app", GAME, "--layer", "-o", "-").stdout
        self.assertEqual(json.loads(watched)["results"][0]["interval_source"], "swap")
