# Plays the imported talking.glb, and prints its clips and the meshes whose shapes move.
extends SceneTree

func _init():
	quit()
	var scene = load("res://talking.glb").instance()
	get_root().add_child(scene)
	var player = scene.get_node("AnimationPlayer")
	var clip = player.get_animation("line")
	var peaks = {}
	player.play("line")
	for step in range(int(clip.length * 50)):
		player.seek(step / 50.0, true)
		for track in range(clip.get_track_count()):
			var path = clip.track_get_path(track)
			var mesh = scene.get_node(NodePath(str(path).split(":")[0]))
			if mesh is MeshInstance:
				peaks[mesh.name] = max(peaks.get(mesh.name, 0), mesh.get(path.get_concatenated_subnames()))
	print("RESULT ", to_json({"clips": player.get_animation_list(), "peaks": peaks}))
