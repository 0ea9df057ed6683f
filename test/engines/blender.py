"""Imports a file as Blender's menus do, and prints what moves: blender.py AVATAR CLIP PICTURES [VRMA] < times."""

import json
import math
import os
import sys
import traceback

import bpy
from mathutils import Vector

FPS = 100


def vertices() -> list[Vector]:
    graph = bpy.context.evaluated_depsgraph_get()
    faces = [thing.evaluated_get(graph) for thing in bpy.data.objects if thing.type == "MESH" and thing.data.shape_keys]
    return [face.matrix_world @ vertex.co for face in faces for vertex in face.data.vertices]


def shape_keys() -> dict[str, float]:
    return {key.name: key.value for keys in bpy.data.shape_keys for key in keys.key_blocks[1:]}


def aim_camera(rest: list[Vector], talking: list[Vector]) -> None:
    """At whatever moves most, from the front."""
    weights = [(a - b).length_squared for a, b in zip(rest, talking, strict=True)]
    mouth = sum((point * weight for point, weight in zip(rest, weights, strict=True)), Vector()) / sum(weights)
    above = max(point.z for point in rest) - mouth.z
    place = mouth + Vector((0, -5 * above, 0.3 * above))
    bpy.ops.object.camera_add(location=place, rotation=(math.pi / 2, 0, 0))
    bpy.context.scene.camera = bpy.context.object
    bpy.context.object.data.lens = 110
    bpy.context.object.data.clip_start = above
    bpy.context.object.data.clip_end = 20 * above
    bpy.ops.object.light_add(type="SUN", rotation=(1.2, 0, 0.3))
    bpy.context.object.data.energy = 3


def switch_to_vrm_1() -> None:
    """The add-on animates only VRM 1.0. These are the buttons that a user presses for an older model."""
    armature = next(thing for thing in bpy.data.objects if thing.type == "ARMATURE")
    if armature.data.vrm_addon_extension.spec_version == "1.0":
        return
    armature.data.vrm_addon_extension.spec_version = "1.0"
    bpy.ops.vrm.assign_vrm1_humanoid_human_bones_automatically(armature_object_name=armature.name)
    bpy.ops.vrm.assign_vrm1_expressions_from_vrm0(armature_object_name=armature.name)


def main(avatar: str, clip: str, pictures: str, vrma: str = "") -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = FPS
    if vrma:
        bpy.ops.preferences.addon_enable(module="io_scene_vrm")
        assert bpy.ops.import_scene.vrm(filepath=avatar) == {"FINISHED"}
        switch_to_vrm_1()
        assert bpy.ops.import_scene.vrma(filepath=vrma) == {"FINISHED"}
    else:
        assert bpy.ops.import_scene.gltf(filepath=avatar) == {"FINISHED"}
        playing = {keys.animation_data.action.name for keys in bpy.data.shape_keys if keys.animation_data}
        assert playing == {clip}, playing

    times: dict[str, float] = json.load(sys.stdin)
    # The VRM add-on starts a clip at frame 1.
    frames = {name: round(time * FPS) + bool(vrma) for name, time in times.items()}
    shapes, points = {}, {}
    for name, frame in frames.items():
        scene.frame_set(frame)
        shapes[name], points[name] = shape_keys(), vertices()
    moved = {name: max((a - b).length for a, b in zip(points["rest"], points[name], strict=True)) for name in frames}

    if pictures:
        aim_camera(points["rest"], points["ah"])
        scene.render.engine = "CYCLES"
        scene.cycles.samples = 12
        scene.cycles.use_denoising = False
        scene.render.resolution_x = scene.render.resolution_y = 224
        for name, frame in frames.items():
            scene.frame_set(frame)
            scene.render.filepath = f"{pictures}-{name}.png"
            bpy.ops.render.render(write_still=True)
    print("RESULT", json.dumps({"clips": bpy.data.actions.keys(), "shapes": shapes, "moved": moved}), flush=True)


# With the add-on loaded, Blender as a module never ends by itself.
try:
    main(*sys.argv[1:])
except Exception:
    traceback.print_exc()
    os._exit(1)
os._exit(0)
