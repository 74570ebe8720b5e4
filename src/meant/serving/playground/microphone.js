const MAX_SECONDS = 29;
const CAUSES = {
  NotAllowedError: "The microphone was refused. Allow it for this page in the browser's settings.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "The microphone cannot be opened. Another program may be using it.",
};

/** Starts recording. `recorded` settles with the audio, after `stop` or at the time limit. */
export async function startRecording() {
  if (!isSecureContext) throw new Error("Browsers give the microphone only to localhost or over HTTPS.");
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch((error) => {
    throw new Error(CAUSES[error.name] ?? `No microphone: ${error.message}`);
  });
  const recorder = new MediaRecorder(stream);
  const limit = setTimeout(() => recorder.stop(), MAX_SECONDS * 1000);
  const recorded = new Promise((resolve) => {
    recorder.addEventListener("dataavailable", ({ data }) => {
      clearTimeout(limit);
      for (const track of stream.getTracks()) track.stop();
      resolve(data);
    });
  });
  recorder.start();
  return { recorded, stop: () => recorder.stop() };
}
