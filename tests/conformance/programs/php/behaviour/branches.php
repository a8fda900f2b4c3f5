<?php

function describe($n)
{
    if ($n < 0) {
        out('negative');
    } elseif ($n === 0) {
        out('zero');
    } else if ($n < 10) {
        out('small');
    } else {
        out('large');
    }
}

function run()
{
    describe(-1);
    describe(0);
    describe(5);
    describe(50);
}
