// Figures out. The server lays them out for their size and finishes the files; only the browser can draw them.
(() => {
  const PIXELS_PER_INCH = 96;

  async function toSVG(figure) {
    const { width, height } = figure.layout;
    return Plotly.toImage(figure, { format: "svg", width, height, imageDataOnly: true });
  }

  const svgBlob = (svg) => new Blob([svg], { type: "image/svg+xml" });

  async function toPNG(svg, { width, height }, dpi) {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
    await image.decode();
    const [across, down] = [width, height].map((length) => Math.round((length * dpi) / PIXELS_PER_INCH));
    const canvas = new OffscreenCanvas(across, down);
    canvas.getContext("2d", { willReadFrequently: true }).drawImage(image, 0, 0, across, down);
    return canvas.convertToBlob();
  }

  studio.renderFigure = async (figure, format, dpi) => {
    const svg = await toSVG(figure);
    return format === "svg" ? svgBlob(svg) : toPNG(svg, figure.layout, dpi);
  };
})();
