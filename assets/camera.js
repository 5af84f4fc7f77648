// After a 3-D plot is turned, Dash redraws it from `plot.layout`, which still holds the old camera, and it springs back.
for (const type of ["mouseup", "touchend", "wheel"]) {
  const keepCamera = ({ target }) => {
    const plot = target.closest?.(".js-plotly-plot");
    const camera = plot?._fullLayout?.scene?._scene?.getCamera();
    if (camera) plot.layout.scene = { ...plot.layout.scene, camera };
  };
  document.addEventListener(type, keepCamera, { capture: true, passive: true });
}
