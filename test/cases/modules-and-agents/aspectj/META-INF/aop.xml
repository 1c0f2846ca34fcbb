<aspectj>
  <aspects><aspect name="shop.Audit"/></aspects>
  <weaver><include within="shop.*"/></weaver>
</aspectj>
