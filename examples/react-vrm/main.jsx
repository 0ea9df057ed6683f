import { VRMLoaderPlugin, VRMUtils } from '@pixiv/three-vrm';
import { Canvas, useFrame, useLoader } from '@react-three/fiber';
import { createFace } from 'lipstream/face';
import { useLipSync } from 'lipstream/react';
import { speakOpenAi } from 'lipstream/tts';
import { bindVrm } from 'lipstream/vrm';
import { StrictMode, Suspense, useMemo, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

// For a real service, change this to your server's proxy for OpenAI's /v1/audio/speech, which adds the key.
const SPEECH_URL = '/v1/audio/speech';

function Avatar({ url, lips, face }) {
  const { vrm } = useLoader(GLTFLoader, url, (loader) =>
    loader.register((parser) => new VRMLoaderPlugin(parser)),
  ).userData;
  const [avatar, headHeight] = useMemo(() => {
    VRMUtils.rotateVRM0(vrm);
    const head = vrm.humanoid.getRawBoneNode('head');
    return [bindVrm(vrm), vrm.scene.worldToLocal(head.getWorldPosition(new Vector3())).y];
  }, [vrm]);

  useFrame((_, deltaSeconds) => {
    if (lips) avatar.update(face.update(lips.sample(), deltaSeconds));
    vrm.update(deltaSeconds);
  });
  return <primitive object={vrm.scene} position-y={-headHeight} />;
}

function App() {
  const { lips, error } = useLipSync();
  const [face] = useState(() => createFace());
  const [url, setUrl] = useState('/toy.vrm');
  const [failure, setFailure] = useState();

  async function say(event) {
    event.preventDefault();
    const input = event.target.elements.text.value;
    const reply = fetch(SPEECH_URL, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ model: 'gpt-4o-mini-tts', voice: 'coral', input, response_format: 'pcm' }),
    });
    lips.cancel();
    setFailure((await speakOpenAi(lips, reply, { responseFormat: 'pcm' }).done).error);
  }

  return (
    <>
      <Canvas camera={{ position: [0, 0, 0.8], fov: 30 }} style={{ height: 320 }}>
        <ambientLight intensity={1.5} />
        <directionalLight position={[1, 1, 2]} intensity={2} />
        <Suspense>
          <Avatar url={url} lips={lips} face={face} />
        </Suspense>
      </Canvas>
      <form onSubmit={say}>
        <input name="text" aria-label="Text" defaultValue="Bob bought a map of the moon." size={32} required />
        <button type="submit" disabled={!lips}>
          Say
        </button>
      </form>
      <p>
        <label>
          Your own VRM{' '}
          <input
            type="file"
            accept=".vrm"
            onChange={({ target: { files } }) => files[0] && setUrl(URL.createObjectURL(files[0]))}
          />
        </label>
      </p>
      <output>{(error ?? failure)?.message}</output>
    </>
  );
}

createRoot(document.querySelector('main')).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
